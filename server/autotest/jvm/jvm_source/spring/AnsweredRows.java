package autotest.worker;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The project's objects that mocks have answered with in one case, and what became of them. */
final class AnsweredRows {
    private static final class Row {
        CallKey key;
        int position;
        Object expression;
        Object value;
    }

    private final List<Row> rows = new ArrayList<>();

    void clear() {
        rows.clear();
    }

    /** The position is that of the expression in the call's sequence of answers. */
    void add(CallKey key, int position, Object expression, Object answer) {
        Row row = new Row();
        row.key = key;
        row.position = position;
        row.expression = expression;
        row.value = unwrapped(answer);
        if (row.value != null && Snapshots.isProjects(row.value.getClass())) {
            rows.add(row);
        }
    }

    /** Makes each row once more for its first state, since reading it earlier would have counted as coverage. */
    List<Object> describe(Interpreter interpreter, List<Object[]> arguments) {
        Interpreter.LOCALS.clear();
        Map<Row, Object> remade = new LinkedHashMap<>(); // all of them first, since rows may share an object
        for (Row row : rows) {
            try {
                remade.put(row, unwrapped(interpreter.evaluate(row.expression)));
            } catch (Throwable onlyMadeOnce) {
                continue;
            }
        }
        List<Object> described = new ArrayList<>();
        remade.forEach((row, first) -> described.add(Json.object(
                "key", row.key.toJson(), "position", row.position, "before", Snapshots.of(first),
                "after", Snapshots.of(row.value), "passedAs", placesOf(row.value, arguments))));
        return described;
    }

    private static List<Object> placesOf(Object value, List<Object[]> arguments) {
        List<Object> places = new ArrayList<>();
        for (int call = 0; call < arguments.size(); call++) {
            for (int index = 0; index < arguments.get(call).length; index++) {
                if (arguments.get(call)[index] == value) {
                    places.add(Arrays.asList(call, index));
                }
            }
        }
        return places;
    }

    private static Object unwrapped(Object answer) {
        if (answer instanceof Optional) {
            return ((Optional<?>) answer).orElse(null);
        }
        if (answer instanceof List) {
            return ((List<?>) answer).isEmpty() ? null : ((List<?>) answer).get(0);
        }
        return answer;
    }
}
