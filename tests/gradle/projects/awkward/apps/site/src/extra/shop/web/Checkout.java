package shop.web;

import shop.core.Prices;

public class Checkout {
    public int total(int quantity) {
        return new Prices(2).of(quantity);
    }
}
