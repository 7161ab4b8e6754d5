package com.example.weather.generated;

import com.example.weather.ForecastService.Forecast;
import com.example.weather.Station;
import com.jayway.jsonpath.DocumentContext;
import com.jayway.jsonpath.JsonPath;

/** The usual objects of the generated tests, and their helpers. */
public final class Fixtures {

    private Fixtures() {
    }

    public static Forecast aForecast() {
        return new Forecast(6);
    }

    public static Station aStation() {
        return new Station("329", "Alder", 7);
    }

    /** The JSON with one field changed. Null leaves it out. */
    public static String withJsonField(String json, String path, Object value) {
        DocumentContext body = JsonPath.parse(json);
        return (value == null ? body.delete(path) : body.set(path, value)).jsonString();
    }

}

// spring-autotest record v1: keep it, so that your edits are kept.
// HIlrJ:dtRSs FySZn:kDLiW SGheo:RkxLe sWbsg:spQ0V wQjCW:WN08F
