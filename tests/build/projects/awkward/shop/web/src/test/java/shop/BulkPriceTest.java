package shop;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import static org.junit.jupiter.api.Assertions.assertEquals;

@Tag("fast")
class BulkPriceTest {

	@Test
	void bulkIsCheaper() {
		assertEquals(80, new Prices().total(20));
	}

}
