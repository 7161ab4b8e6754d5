package com.example.rentals.generated;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/**
 * The rows of the throw-away database, for tests that set up or check what no endpoint shows.
 *
 * <p>Tables and columns go by their names in lower case. Values are text, such as "true" or "2030-01-31T09:30:00".
 */
public final class TestDatabase {

    /** Each table's new ids come from a range of this size, so that an id of the wrong table finds nothing. */
    private static final int ID_RANGE = 100000;

    final Connection connection;

    final Map<String, TestTable> tables = new TreeMap<>();

    /** Hibernate's tables of next ids. Like sequences they are never rewound, since it keeps ids in reserve. */
    private final List<TestTable> idTables = new ArrayList<>();

    private final Map<String, List<Map<String, String>>> knownRows = new TreeMap<>();

    private final Map<String, String> knownStamps = new HashMap<>();

    private List<List<String>> knownWrites;

    TestDatabase(Connection connection) throws SQLException {
        this.connection = connection;
        execute("set time zone 'UTC'; set lock_timeout = '10s'");
        // The parts of a partitioned table are reached through it, and an extension's tables are its own.
        List<List<String>> names = query("select null, nspname, relname from pg_class c join pg_namespace n "
                + "on n.oid = relnamespace where relkind in ('r', 'p') and not relispartition "
                + "and nspname !~ '^(pg_|information_schema)' "
                + "and c.oid not in (select objid from pg_depend where deptype = 'e') order by 2, 3");
        for (List<String> name : names) {
            TestTable table = new TestTable(connection, name.get(0), name.get(1), name.get(2));
            String simpleName = TestTable.lowerCase(table.storedName);
            if (table.columns.containsKey("next_val") && table.columns.size() <= 2) {
                idTables.add(table);
            } else if (!table.columns.containsKey("installed_rank") && !simpleName.startsWith("databasechangelog")) {
                String fullName = TestTable.lowerCase(table.sql).replaceAll("[\"`]", "");
                tables.put(tables.containsKey(simpleName) ? fullName : simpleName, table);
            }
        }
        spreadIds();
    }

    /** Inserts a row, and returns its primary key. The parts of a composite key are joined by commas. */
    public static String insert(String table, Map<String, String> values) {
        List<Map<String, String>> before = rows(table);
        TestTable target = current().table(table);
        unchecked(() -> {
            target.insert(values);
            return null;
        });
        FlowContext.current().clearCaches();
        if (target.key.isEmpty()) {
            return "";
        }
        Map<String, String> row = TestTable.without(rows(table), before).get(0);
        return target.key.stream().map(row::get).collect(Collectors.joining(","));
    }

    /** Sets the values in the rows that match all of {@code where}. */
    public static void update(String table, Map<String, String> where, Map<String, String> values) {
        TestTable target = current().table(table);
        unchecked(() -> {
            target.update(where, values);
            return null;
        });
        FlowContext.current().clearCaches();
    }

    /** The table's rows, in the order of its primary key. */
    public static List<Map<String, String>> rows(String table) {
        current().table(table);
        return contents().get(table);
    }

    /** The rows of every table. */
    public static Map<String, List<Map<String, String>>> contents() {
        return unchecked(current()::read);
    }

    /** Reads only the tables that have changed since the last time. */
    Map<String, List<Map<String, String>>> read() throws SQLException {
        // This moves on with every transaction that writes.
        List<List<String>> writes = query("select txid_current_snapshot()::text");
        if (writes.equals(knownWrites)) {
            return new TreeMap<>(knownRows);
        }
        Map<String, String> stamps = tables.isEmpty() ? Collections.emptyMap() : stamps();
        for (Map.Entry<String, TestTable> table : tables.entrySet()) {
            String stamp = stamps.get(table.getKey());
            if (stamp == null || !stamp.equals(knownStamps.get(table.getKey()))) {
                knownRows.put(table.getKey(), table.getValue().read());
                knownStamps.put(table.getKey(), stamp);
            }
        }
        knownWrites = writes;
        return new TreeMap<>(knownRows);
    }

    /** Puts back what {@link #read} returned. A trigger may answer that with changes of its own, hence the rounds. */
    void restore(Map<String, List<Map<String, String>>> wanted) throws SQLException {
        for (int round = 0; !read().equals(wanted); round++) {
            if (round == 3) {
                List<String> changed = new ArrayList<>(tables.keySet());
                changed.removeIf(name -> knownRows.get(name).equals(wanted.get(name)));
                throw new IllegalStateException("The rows of " + changed + " cannot be put back as they were");
            }
            checkForeignKeys(false);
            try {
                for (String name : tables.keySet()) {
                    if (!knownRows.get(name).equals(wanted.get(name))) {
                        tables.get(name).rewrite(knownRows.get(name), wanted.get(name));
                    }
                }
            } finally {
                checkForeignKeys(true);
            }
        }
        knownRows.putAll(wanted); // the same lists are quicker to compare than equal ones
    }

    List<List<String>> query(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet found = statement.executeQuery()) {
            while (found.next()) {
                List<String> row = new ArrayList<>();
                while (row.size() < found.getMetaData().getColumnCount()) {
                    row.add(found.getString(row.size() + 1));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    /** By table, a text that changes whenever its rows do. A table without one is read every time. */
    private Map<String, String> stamps() throws SQLException {
        Map<String, String> stamps = new HashMap<>();
        String each = "(select count(*) || ' ' || coalesce(sum(xmin::text::bigint), 0) from %s)";
        String all = tables.values().stream().map(table -> String.format(each, table.sql))
                .collect(Collectors.joining(", "));
        List<String> found = query("select " + all).get(0);
        tables.keySet().forEach(name -> stamps.put(name, found.get(stamps.size())));
        return stamps;
    }

    private void checkForeignKeys(boolean isOn) throws SQLException {
        execute("set session_replication_role = " + (isOn ? "origin" : "replica"));
    }

    /** Moves each source of ids on to a range of its own, if its type has room for that. */
    private void spreadIds() throws SQLException {
        long start = ID_RANGE;
        for (List<String> sequence : query("select format('%I.%I', schemaname, sequencename) from pg_sequences "
                + "where increment_by > 0 and max_value >= 2147483647 order by 1")) {
            String name = sequence.get(0);
            query("select setval('" + name.replace("'", "''") + "', greatest(last_value, " + start + ")) from " + name);
            start += ID_RANGE;
        }
        for (TestTable table : idTables) {
            String next = table.columns.get("next_val").sql;
            execute("update " + table.sql + " set " + next + " = " + (start + 1) + " where " + next + " < " + start);
            start += ID_RANGE;
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    TestTable table(String name) {
        if (!tables.containsKey(name)) {
            throw new IllegalArgumentException("There is no table " + name + ", only " + tables.keySet());
        }
        return tables.get(name);
    }

    private static TestDatabase current() {
        FlowContext.current().awaitBackgroundWork();
        return FlowContext.current().database;
    }

    private static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception failure) {
            throw new IllegalStateException(failure.getMessage(), failure);
        }
    }
}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:zY46N dREOt:mXhIo TJHn6:9wOmT rqpfH:dTIFW juhDP:XD10g TlMiA:W7k7T
// mTtpM:GVvw7 arH6F:DHhev xNhBM:7BsJF xG6YF:waTtx XXJjZ:Ah0aC V6Vbb:HSji0
// l3Jue:QEJNG p5RtS:NcoOw 8KfOP:yMWnt f9IR1:mChgL lKhG3:jOzNs MEf6b:ezb6N
// MRzOw:iDpfu iJ7yp:tgQeM MHBn4:QGccm kD8b5:i4yOY 16jXD:ishMk
