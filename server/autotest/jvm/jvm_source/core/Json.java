package autotest.worker;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The protocol's JSON. The worker brings no library, since any version could clash with the project's. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    /** Reads what Python's encoder writes without white space. Numbers are whole. */
    static Object parse(String text) {
        return new Json(text).value();
    }

    static Map<String, Object> object(Object... keysAndValues) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put((String) keysAndValues[i], keysAndValues[i + 1]);
        }
        return map;
    }

    @SuppressWarnings("unchecked")
    static <T> T as(Object value) {
        return (T) value;
    }

    private Object value() {
        switch (text.charAt(at)) {
            case '"':
                return string();
            case '[':
                List<Object> list = new ArrayList<>();
                while (hasMember(']')) {
                    list.add(value());
                }
                return list;
            case '{':
                Map<String, Object> map = new LinkedHashMap<>();
                while (hasMember('}')) {
                    String key = string();
                    at++;
                    map.put(key, value());
                }
                return map;
            default:
                int start = at;
                while (at < text.length() && ",]}".indexOf(text.charAt(at)) < 0) {
                    at++;
                }
                String word = text.substring(start, at);
                if (word.equals("null")) {
                    return null;
                }
                return word.equals("true") || word.equals("false") ? (Object) Boolean.valueOf(word) : Long.valueOf(word);
        }
    }

    /** Steps over an opening bracket or a comma, and says whether a member follows; if none does, also over the end. */
    private boolean hasMember(char end) {
        if (text.charAt(at++) == end) {
            return false;
        }
        if (text.charAt(at) == end) {
            at++;
            return false;
        }
        return true;
    }

    private String string() {
        StringBuilder result = new StringBuilder();
        for (at++; text.charAt(at) != '"'; at++) {
            char next = text.charAt(at);
            if (next != '\\') {
                result.append(next);
            } else if (text.charAt(++at) == 'u') {
                result.append((char) Integer.parseInt(text.substring(at + 1, at + 5), 16));
                at += 4;
            } else {
                result.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(text.charAt(at))));
            }
        }
        at++;
        return result.toString();
    }

    static void write(Object value, StringBuilder out) {
        if (value == null || value instanceof Boolean || value instanceof Integer || value instanceof Long) {
            out.append(value);
        } else if (value instanceof Map) {
            String separator = "";
            out.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                writeString(String.valueOf(entry.getKey()), out.append(separator));
                write(entry.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof Collection) {
            String separator = "";
            out.append('[');
            for (Object item : (Collection<?>) value) {
                write(item, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else {
            writeString(value.toString(), out);
        }
    }

    private static void writeString(String value, StringBuilder out) {
        out.append('"');
        for (int i = 0; i < value.length(); i++) {
            char next = value.charAt(i);
            if (next == '"' || next == '\\') {
                out.append('\\').append(next);
            } else if (next < ' ' || next > '~') {
                out.append("\\u").append(Integer.toHexString(0x10000 | next), 1, 5);
            } else {
                out.append(next);
            }
        }
        out.append('"');
    }
}
