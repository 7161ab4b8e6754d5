package shop.core;

@lombok.Value
public class Prices {
    int discount;

    public int of(int quantity) {
        return quantity > 9 ? quantity * 5 - discount : quantity * 5;
    }
}
