package shop.web;

class BrokenTest {
    Missing missing;
}
