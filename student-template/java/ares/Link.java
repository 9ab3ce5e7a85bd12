package ares;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.Socket;
import java.util.regex.Pattern;

/** JSON lines to and from the kernel. A kernel that hangs up has ended the game. */
final class Link {
    private final BufferedReader incoming;
    private final OutputStream outgoing;
    private boolean over;

    private Link(InputStream incoming, OutputStream outgoing) {
        this.incoming = new BufferedReader(new InputStreamReader(incoming, UTF_8));
        this.outgoing = outgoing;
    }

    /** Keeps the real stdin and stdout for the protocol. The agent gets no input, and its log. */
    static Link pipes() {
        if (isTerminal()) {
            throw quit("An agent needs a game. Start one with: ares run --team FOLDER");
        }
        System.out.flush();
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8));
        System.setOut(System.err);
        Link link = new Link(claimStdin(), new FileOutputStream(FileDescriptor.out));
        // Ends any line that an earlier print left open. The kernel logs lines before the greeting.
        link.say("");
        return link;
    }

    private static InputStream claimStdin() {
        InputStream protocol = System.in;
        try {
            // A Scanner that was made before now holds System.in, so that one is closed.
            protocol = new FileInputStream("/dev/fd/0");
            System.in.close();
        } catch (IOException notOnThisSystem) {
            // Then only a later Scanner is kept from the protocol.
        }
        System.setIn(new NoKeyboard());
        return protocol;
    }

    private static final class NoKeyboard extends InputStream {
        private boolean hasSaidSo;

        @Override
        public int read() {
            if (!hasSaidSo) {
                System.err.println(
                        "[ares] System.in is empty: an agent has no keyboard in a game. To debug, "
                                + "start the agent yourself under "
                                + "`ares run --team FOLDER --attach ID`.");
            }
            hasSaidSo = true;
            return -1;
        }
    }

    static Link dial(String address) {
        var parts = Pattern.compile("(.+):(\\d{1,5})").matcher(address);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65535) {
            throw quit("ARES_CONNECT is " + address + "; write HOST:PORT, such as localhost:6001");
        }
        int port = Integer.parseInt(parts.group(2));
        try {
            Socket socket = new Socket(parts.group(1), port);
            socket.setTcpNoDelay(true);
            return new Link(socket.getInputStream(), socket.getOutputStream());
        } catch (IOException error) {
            String advice = "cannot reach ARES at %s (%s); start `ares run --listen %s` first";
            throw quit(advice.formatted(address, error.getMessage(), port));
        }
    }

    void say(String line) {
        try {
            outgoing.write(line.concat("\n").getBytes(UTF_8));
        } catch (IOException hungUp) {
            over = true;
        }
    }

    /** The next object from the kernel, or null once the game is over for this agent. */
    Fields hear() {
        while (!over) {
            String line = readLine();
            if (line == null) break;
            Fields told = Json.parse(line);
            if (told == null) continue;
            String type = told.word("type");
            if (type.equals("death") || type.equals("disconnect")) break;
            return told;
        }
        over = true;
        return null;
    }

    private String readLine() {
        try {
            return incoming.readLine();
        } catch (IOException hungUp) {
            return null;
        }
    }

    private static boolean isTerminal() {
        // Some later Javas have a console even over pipes, but ARES always sets a seed.
        return System.getenv("ARES_SEED") == null && System.console() != null;
    }

    private static Error quit(String advice) {
        System.err.println(advice);
        System.exit(1);
        return new AssertionError("exit does not return");
    }
}
