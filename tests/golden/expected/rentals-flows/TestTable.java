package com.example.rentals.generated;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads and writes one table's rows as text. Binary values are in hexadecimal. */
final class TestTable {

    final String catalog;

    final String schema;

    final String storedName;

    /** The name as a statement spells it. */
    final String sql;

    final Map<String, Column> columns = new LinkedHashMap<>();

    final List<String> key = new ArrayList<>();

    private final Connection connection;

    TestTable(Connection connection, String catalog, String schema, String storedName) throws SQLException {
        this.connection = connection;
        this.catalog = catalog;
        this.schema = schema;
        this.storedName = storedName;
        String owner = schema == null ? catalog : schema;
        sql = (owner == null ? "" : quoted(owner) + ".") + quoted(storedName);
        DatabaseMetaData metaData = connection.getMetaData();
        try (ResultSet found = metaData.getColumns(catalog, schema, storedName, "%")) {
            while (found.next()) {
                if (found.getString("TABLE_NAME").equals(storedName)) { // an underscore matches any letter
                    columns.put(lowerCase(found.getString("COLUMN_NAME")), new Column(found));
                }
            }
        }
        Map<Integer, String> keyByPosition = new TreeMap<>();
        try (ResultSet found = metaData.getPrimaryKeys(catalog, schema, storedName)) {
            while (found.next()) {
                keyByPosition.put(found.getInt("KEY_SEQ"), lowerCase(found.getString("COLUMN_NAME")));
            }
        }
        key.addAll(keyByPosition.values());
    }

    static String quoted(String name) {
        return "\"" + name.replace("\"", "\"\"") + "\"";
    }

    static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The rows of the first list that the second lacks. */
    static List<Map<String, String>> without(List<Map<String, String>> rows, List<Map<String, String>> others) {
        Set<Map<String, String>> excluded = new HashSet<>(others);
        return rows.stream().filter(row -> !excluded.contains(row)).collect(Collectors.toList());
    }

    List<Map<String, String>> read() throws SQLException {
        String select = "select " + joined(columns.keySet(), ", ", Column::selection) + " from " + sql;
        String order = key.isEmpty() ? "" : " order by " + joined(key, ", ", column -> column.sql);
        List<Map<String, String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet found = statement.executeQuery(select + order)) {
            while (found.next()) {
                Map<String, String> row = new LinkedHashMap<>();
                for (Map.Entry<String, Column> column : columns.entrySet()) {
                    row.put(column.getKey(), column.getValue().read(found, row.size() + 1));
                }
                rows.add(Collections.unmodifiableMap(row));
            }
        }
        if (key.isEmpty()) {
            rows.sort(Comparator.comparing(Object::toString));
        }
        return Collections.unmodifiableList(rows);
    }

    void insert(Map<String, String> values) throws SQLException {
        Map<String, String> given = new LinkedHashMap<>(values);
        given.keySet().removeIf(name -> column(name).isComputed);
        String names = joined(given.keySet(), ", ", column -> column.sql);
        String marks = joined(given.keySet(), ", ", column -> "?");
        boolean setsIdentity = given.keySet().stream().anyMatch(name -> column(name).isIdentity);
        String row = "(" + names + ")" + (setsIdentity ? " overriding system value" : "") + " values (" + marks + ")";
        execute("insert into " + sql + " " + (given.isEmpty() ? "default values" : row), given, Collections.emptyMap());
    }

    void update(Map<String, String> where, Map<String, String> values) throws SQLException {
        String assignments = joined(values.keySet(), ", ", column -> column.sql + " = ?");
        execute("update " + sql + " set " + assignments, values, where);
    }

    /** Turns the rows that are there into the wanted ones. Foreign keys must be switched off. */
    void rewrite(List<Map<String, String>> present, List<Map<String, String>> wanted) throws SQLException {
        List<Map<String, String>> missing = without(wanted, present);
        // A query with no order gives the rows as they were written, so a small table is written anew.
        if (key.isEmpty() || !missing.isEmpty() && wanted.size() <= 50) {
            execute("delete from " + sql, Collections.emptyMap(), Collections.emptyMap());
            missing = wanted;
        } else {
            for (Map<String, String> row : without(present, wanted)) {
                Map<String, String> where = new LinkedHashMap<>(row);
                where.keySet().retainAll(key);
                execute("delete from " + sql, Collections.emptyMap(), where);
            }
        }
        for (Map<String, String> row : missing) {
            insert(row);
        }
    }

    private void execute(String start, Map<String, String> values, Map<String, String> where) throws SQLException {
        List<Map.Entry<String, String>> parameters = new ArrayList<>(values.entrySet());
        List<String> conditions = new ArrayList<>();
        for (Map.Entry<String, String> condition : where.entrySet()) {
            conditions.add(column(condition.getKey()).sql + (condition.getValue() == null ? " is null" : " = ?"));
            if (condition.getValue() != null) {
                parameters.add(condition);
            }
        }
        String end = conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions);
        try (PreparedStatement statement = connection.prepareStatement(start + end)) {
            for (int i = 0; i < parameters.size(); i++) {
                column(parameters.get(i).getKey()).bind(statement, i + 1, parameters.get(i).getValue());
            }
            statement.executeUpdate();
        }
    }

    private String joined(Collection<String> names, String separator, Function<Column, String> text) {
        return names.stream().map(this::column).map(text).collect(Collectors.joining(separator));
    }

    private Column column(String name) {
        if (!columns.containsKey(name)) {
            throw new IllegalArgumentException(storedName + " has no column " + name + ", only " + columns.keySet());
        }
        return columns.get(name);
    }

    /** How a column's values are spelled as text. */
    enum Format { PLAIN, BOOLEAN, TIMESTAMP, BINARY, BINARY_UUID, JSON }

    /** One column, and the conversion of its values. */
    static final class Column {

        final String sql;

        final String type;

        final int size;

        final Format format;

        final boolean isIdentity;

        final boolean isComputed;

        Column(ResultSet description) throws SQLException {
            Map<String, String> facts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            for (int i = 1; i <= description.getMetaData().getColumnCount(); i++) {
                facts.put(description.getMetaData().getColumnLabel(i), description.getString(i));
            }
            sql = quoted(facts.get("COLUMN_NAME"));
            type = lowerCase(facts.get("TYPE_NAME"));
            size = description.getInt("COLUMN_SIZE");
            isIdentity = "YES".equals(facts.get("IS_AUTOINCREMENT"));
            isComputed = "YES".equals(facts.get("IS_GENERATEDCOLUMN")) && !isIdentity;
            if (type.startsWith("bool") || type.equals("bit") && size <= 1) {
                format = Format.BOOLEAN;
            } else if (type.startsWith("timestamp") || type.equals("datetime")) {
                format = Format.TIMESTAMP;
            } else if (type.matches(".*(binary|blob|bytea).*")) {
                format = size == 16 ? Format.BINARY_UUID : Format.BINARY;
            } else {
                format = type.startsWith("json") ? Format.JSON : Format.PLAIN;
            }
        }

        String selection() {
            return sql;
        }

        String read(ResultSet row, int position) throws SQLException {
            if (format == Format.BINARY || format == Format.BINARY_UUID) {
                byte[] bytes = row.getBytes(position);
                return bytes == null ? null : hexadecimal(bytes);
            }
            if (format == Format.BOOLEAN) {
                boolean truth = row.getBoolean(position);
                return row.wasNull() ? null : String.valueOf(truth);
            }
            String text = row.getString(position);
            if (text == null || format != Format.TIMESTAMP) {
                return text;
            }
            return text.replace(' ', 'T').replaceFirst("\\.0+(?!\\d)", "").replaceFirst("\\+0?0(:00)?$", "Z");
        }

        void bind(PreparedStatement statement, int position, String text) throws SQLException {
            if (text == null) {
                statement.setObject(position, null);
            } else if (format == Format.BINARY || format == Format.BINARY_UUID) {
                statement.setBytes(position, bytes(text.replace("-", "")));
            } else if (format == Format.BOOLEAN && text.matches("true|false")) {
                statement.setBoolean(position, Boolean.parseBoolean(text));
            } else {
                statement.setObject(position, text, Types.OTHER); // the server converts it to the column's type
            }
        }

        private String hexadecimal(byte[] bytes) {
            StringBuilder digits = new StringBuilder();
            for (byte each : bytes) {
                digits.append(Character.forDigit(each >> 4 & 15, 16)).append(Character.forDigit(each & 15, 16));
            }
            String text = digits.toString();
            return format == Format.BINARY ? text : text.replaceFirst("(.{8})(.{4})(.{4})(.{4})", "$1-$2-$3-$4-");
        }

        private static byte[] bytes(String digits) {
            byte[] bytes = new byte[digits.length() / 2];
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) Integer.parseInt(digits.substring(2 * i, 2 * i + 2), 16);
            }
            return bytes;
        }
    }
}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:N1op0 NNNpP:5t9u6 IECdx:MNA47 0ElXt:DyJqM iHJ7o:KMAMm JYXGv:Lk2mX
// vhxBK:JIhb2 TJHn6:rYBIR yyleN:nwCMm S4GkQ:nVI0l nuk2r:yyHKV vUWt5:m6DFT
// p5RtS:KQvL6 4lZJ9:67pEY wRN3T:RtZtr 7Wd43:TGWq6 UrpUk:JhZef cvL8o:iuBJZ
// VCPQ2:FDdWU 7mrdp:igKiK wu9cS:CWYgX
