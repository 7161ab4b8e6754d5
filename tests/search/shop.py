"""Endpoints of the sample shop, played in Python for the fake executor."""

from tests.search.fakes import Bean, JavaException, Refused, fake_runner

NOT_FOUND = "com.example.shop.error.NotFoundException"
CONFLICT = "com.example.shop.error.ConflictException"
ORDER = "com.example.shop.order.Order"


def place_order(run, productId: int, quantity: int, coupon: str = ""):
    if run.request.caller is None:
        raise Refused(401)
    run.validate(quantity >= 1, "quantity", "Min")
    run.validate(quantity <= 100, "quantity", "Max")
    run.validate(len(coupon) <= 20, "coupon", "Size")
    product = run.mock("productRepository.findById", productId)
    if run.branch(product is None):
        raise JavaException(NOT_FOUND, status=404)
    if run.branch(product["stock"] == 0):
        raise JavaException(CONFLICT, status=409)
    discount = 10 if run.equals(coupon, "WELCOME10") else 0
    run.mock("orderRepository.save", Bean(ORDER, {"quantity": quantity}))
    return {"quantity": quantity, "discount": discount}


def ordering(handler=place_order, **options):
    """A runner for POST /orders, whose body has `productId`, `quantity` (1 to 100) and `coupon`."""
    return fake_runner("shop", "POST /orders", handler, **options)


def two_numbers(handler):
    """A runner for an endpoint with the int parameters `a` and `b`, no constraints, no security and no mocks."""
    return fake_runner("inputs", "GET /branches/numbers", handler)


def slot_named(runner, trial, name):
    [slot] = [slot for slot in runner.slots(trial) if slot.path[-1] == name]
    return slot


def with_values(runner, case, **values):
    """The case with other values in the slots of these names."""
    trial = runner.run(case)
    for name, value in values.items():
        case = case.changed(slot_named(runner, trial, name), value)
    return case


def by_name(case):
    return {path[-1]: value for path, value in case.items()}


def bodies(trials):
    return {trial.response.body for trial in trials}
