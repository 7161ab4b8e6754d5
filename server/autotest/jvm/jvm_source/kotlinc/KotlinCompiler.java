package autotest.worker;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jetbrains.kotlin.cli.common.ExitCode;
import org.jetbrains.kotlin.cli.common.messages.CompilerMessageSeverity;
import org.jetbrains.kotlin.cli.common.messages.CompilerMessageSourceLocation;
import org.jetbrains.kotlin.cli.common.messages.MessageRenderer;
import org.jetbrains.kotlin.cli.jvm.K2JVMCompiler;

/** The project's Kotlin compiler, kept warm in a JVM of its own. It takes command lines and answers with the errors. */
public final class KotlinCompiler implements MessageRenderer {
    private final List<Object> errors = new ArrayList<>();

    public static void main(String[] ignored) throws IOException {
        Channel channel = new Channel();
        System.setOut(System.err);
        for (Map<String, Object> message = channel.receive(); message != null; message = channel.receive()) {
            channel.send(Json.object("result", new KotlinCompiler().compile(Json.as(message.get("arguments")))));
        }
        Runtime.getRuntime().halt(0);
    }

    private List<Object> compile(List<String> arguments) {
        ExitCode code = new K2JVMCompiler().exec(System.err, this, arguments.toArray(new String[0]));
        if (code != ExitCode.OK && errors.isEmpty()) {
            render(CompilerMessageSeverity.ERROR, "The Kotlin compiler ended with " + code + ".", null);
        }
        return errors;
    }

    @Override
    public String render(CompilerMessageSeverity severity, String message, CompilerMessageSourceLocation place) {
        if (severity.isError()) {
            if (message.contains("java.lang.OutOfMemoryError")) {
                System.err.println("OutOfMemoryError");
                Runtime.getRuntime().halt(1);
            }
            errors.add(Json.object("file", place == null ? "" : place.getPath(), "line", place == null ? 0 : place.getLine(),
                    "message", message));
        }
        return "";
    }

    @Override
    public String renderPreamble() {
        return "";
    }

    @Override
    public String renderUsage(String usage) {
        return "";
    }

    @Override
    public String renderConclusion() {
        return "";
    }

    /** Older compilers do not ask for it. */
    public String getName() {
        return "autotest";
    }
}
