package shop;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class PriceController {

	@GetMapping("/price")
	public int price(@RequestParam("quantity") int quantity) {
		return new Prices().total(quantity);
	}

}
