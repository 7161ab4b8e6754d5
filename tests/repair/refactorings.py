"""Refactorings of the sample shop that no client can notice, and the tests that its first release wrote."""

import re
import shutil
from pathlib import Path

from tests.audit.commands import edit

SOURCES = "src/main/java/com/example/shop"
RELEASED_TESTS = Path(__file__).parents[1] / "released/0.1.0/tests"


def install_tests(project, folder):
    for file in folder.glob("*.java"):
        target = project / "src/test/java" / re.search(r"package (.*);", file.read_text())[1].replace(".", "/")
        target.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)


def rename(project, old, new):
    """As an IDE would, outside strings. The generated tests are left behind, as by a merge."""
    for file in [each for each in (project / "src").rglob("*.java") if each.parent.name != "generated"]:
        file.write_text(re.sub(rf'("[^"\n]*")|\b{old}\b', lambda match: match[1] or new, file.read_text()))
        if file.stem == old:
            file.rename(file.with_stem(new))


def refactor(project):
    orders, products = project / SOURCES / "order", project / SOURCES / "product"

    (project / SOURCES / "status").mkdir()
    moved = (orders / "OrderStatus.java").rename(project / SOURCES / "status/OrderStatus.java")
    edit(moved, "shop.order;", "shop.status;")
    for user in ("Order", "OrderService"):
        edit(orders / f"{user}.java", "shop.order;", "shop.order;\nimport com.example.shop.status.OrderStatus;")

    (orders / "Coupons.java").write_text(
        "package com.example.shop.order;\n\n@org.springframework.stereotype.Component\npublic class Coupons {\n"
        '    public boolean isValid(String coupon) {\n        return coupon.equals("WELCOME10");\n    }\n}\n'
    )
    service = orders / "OrderService.java"
    edit(service, 'coupon.equals("WELCOME10")', "coupons.isValid(coupon)")
    field = "private final Pricing pricing;"
    edit(service, field, f"{field}\n    @org.springframework.beans.factory.annotation.Autowired Coupons coupons;")

    edit(
        service,
        "PLACED);\n        return orderRepository.save(",
        "PLACED);\n        return orderRepository.saveAndFlush(",
    )
    edit(products / "ProductRepository.java", "boolean existsBySku", "java.util.Optional<Product> findBySku")
    edit(products / "ProductService.java", "existsBySku(request.sku())", "findBySku(request.sku()).isPresent()")

    rename(project, "OrderController", "PurchaseController")
    rename(project, "ProductRepository", "Catalogue")
    rename(project, "Product", "Article")
    rename(project, "setSku", "assignCode")
    rename(project, "findByCustomer", "findAllByCustomer")


def drop_ownership_check_of_cancel(project):
    edit(project / SOURCES / "order/OrderService.java", "Order order = get(customer, id);", "Order order = find(id);")
