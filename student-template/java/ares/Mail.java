package ares;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A message of the last round. A broadcast has an empty {@code to}, and reaches its sender too. */
public record Mail(int sender, List<Integer> to, byte[] payload) {
    /** The payload, read as UTF-8. */
    public String text() {
        return new String(payload, UTF_8);
    }

    // A record would compare and print the array's identity, not its bytes.
    @Override
    public boolean equals(Object other) {
        return other instanceof Mail mail
                && mail.sender == sender
                && mail.to.equals(to)
                && Arrays.equals(mail.payload, payload);
    }

    @Override
    public int hashCode() {
        return Objects.hash(sender, to, Arrays.hashCode(payload));
    }

    @Override
    public String toString() {
        return "Mail[sender=" + sender + ", to=" + to + ", text=" + text() + "]";
    }
}
