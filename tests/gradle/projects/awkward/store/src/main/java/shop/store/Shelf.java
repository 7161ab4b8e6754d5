package shop.store;

public class Shelf {
    public static int size() {
        return 3;
    }
}
