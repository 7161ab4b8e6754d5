"""Which tests are withdrawn for what the guard stopped in the build's test run."""

from autotest.build.verification import GuardHit
from autotest.workspace.guard_hits import blamed_files

ORDERS = "src/test/java/shop/OrderControllerGeneratedTest.java"
USERS = "src/test/java/shop/UserControllerGeneratedTest.java"
FILES = {
    ORDERS: "package shop;\n@Import(Journal.class) class OrderControllerGeneratedTest { @Test void a() {} }",
    USERS: "package shop;\nclass UserControllerGeneratedTest { @MockBean Journal journal; @Test void a() {} }",
}


def hit(*project_classes, test_class=""):
    return GuardHit("file", "/data/journal", test_class, "a" if test_class else "", project_classes)


def test_the_running_test_is_blamed():
    assert blamed_files(hit("shop.Journal", test_class="shop.UserControllerGeneratedTest$Inner"), FILES) == [USERS]


def test_at_shutdown_the_classes_in_which_the_bean_is_real_are_blamed():
    assert blamed_files(hit("shop.Journal$1"), FILES) == [ORDERS]


def test_a_bean_that_no_class_lists_may_be_in_every_context():
    assert blamed_files(hit("shop.AuditFilter"), FILES) == [ORDERS, USERS]


def test_no_test_is_blamed_for_a_librarys_own_thread():
    assert blamed_files(hit(), FILES) == []


def test_flows_hold_every_bean_and_so_are_blamed_first():
    flows = "src/test/java/shop/generated/OrderControllerFlowGeneratedTest.java"
    mocked = "src/test/java/shop/generated/CashFlowGeneratedTest.java"
    files = {
        flows: "class OrderControllerFlowGeneratedTest extends FlowTestBase {}",
        mocked: "class CashFlowGeneratedTest {}",
    }
    assert blamed_files(hit("shop.Cleaner"), FILES | files) == [flows]
