package shop;

/** Does not compile, on purpose. */
class OutdatedTest {

	RemovedLongAgo removed;

}
