package ares;

/** Checks what an agent gives the SDK. */
final class Arguments {
    private Arguments() {}

    /** Java's own error for a null would speak of the SDK's variables. */
    static <T> T given(T value, String what) {
        if (value == null) throw new NullPointerException(what + " that you gave the SDK is null");
        return value;
    }
}
