package autotest.worker;

import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** javac, kept warm. One file manager serves every run, which makes a run several times faster. */
final class Compiler {
    private JavaCompiler javac;
    private StandardJavaFileManager files;

    /** Compiles UTF-8 files and returns the errors. */
    List<Object> compile(Map<String, Object> arguments) throws IOException {
        if (javac == null) {
            javac = ToolProvider.getSystemJavaCompiler();
            files = javac.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        }
        List<File> output = Collections.singletonList(new File((String) arguments.get("output")));
        files.setLocation(StandardLocation.CLASS_OUTPUT, output);
        files.setLocation(StandardLocation.SOURCE_OUTPUT, output);
        files.setLocation(StandardLocation.SOURCE_PATH, Collections.emptyList());
        files.setLocation(StandardLocation.CLASS_PATH, asFiles(arguments.get("classPath")));
        files.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, asFiles(arguments.get("processorPath")));
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options = Json.as(arguments.get("options"));
        javac.getTask(new StringWriter(), files, diagnostics, options, null,
                files.getJavaFileObjectsFromFiles(asFiles(arguments.get("sources")))).call();
        List<Object> errors = new ArrayList<>();
        for (Diagnostic<? extends JavaFileObject> found : diagnostics.getDiagnostics()) {
            if (found.getKind() == Diagnostic.Kind.ERROR) {
                errors.add(Json.object("file", found.getSource() == null ? "" : found.getSource().getName(),
                        "line", found.getLineNumber(), "message", found.getMessage(Locale.ROOT)));
            }
        }
        return errors;
    }

    private static List<File> asFiles(Object names) {
        return Json.<List<String>>as(names).stream().map(File::new).collect(Collectors.toList());
    }
}
