package autotest.hooks;

/** Work of a case that waits for a moment of virtual time. */
abstract class Delay {
    /** In nanoseconds since the case began. */
    long due;
    /** Whether it is a later round of work that goes on for ever. */
    boolean isRepetition;

    /** False once it was cancelled. */
    abstract boolean isWanted();

    /** Lets the work start, on another thread. */
    abstract void release();

    /** Makes sure that the work never starts. */
    abstract void drop();
}
