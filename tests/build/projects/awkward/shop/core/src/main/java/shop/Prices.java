package shop;

public class Prices {

	public int total(int quantity) {
		if (quantity > 10) {
			return quantity * 4;
		}
		return quantity * 5;
	}

}
