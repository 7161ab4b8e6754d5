package com.example.mappings;

import static org.springframework.web.servlet.function.RequestPredicates.*;
import static org.springframework.web.servlet.function.RouterFunctions.*;

import com.example.mappings.api.Paths;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.web.servlet.function.*;

@Configuration
class Routes {

    @Bean
    RouterFunction<ServerResponse> members() {
        String base = Paths.API + "/members";
        return route()
                .path(base, members -> members
                        .GET("/{id}", accept(MediaType.APPLICATION_JSON), this::answer)
                        .POST(request -> answer(request))
                        .nest(path("/{id}/cards"), this::cards))
                .add(help())
                .build();
    }

    @Bean
    RouterFunction<ServerResponse> events() {
        RouterFunction<ServerResponse> inner = route(GET("/next").or(HEAD("/soon")), this::answer)
                .andRoute(method(HttpMethod.PUT).and(path("/{id}")), request -> ServerResponse.ok().build());
        return nest(path("/events"), inner).andRoute(path("/anything"), this::answer);
    }

    private void cards(RouterFunctions.Builder cards) {
        cards.DELETE("/{number}", this::answer);
    }

    private RouterFunction<ServerResponse> help() {
        return route(GET("/help"), this::answer);
    }

    private RouterFunction<ServerResponse> unused() {
        return route(GET("/unused"), this::answer);
    }

    private ServerResponse answer(ServerRequest request) {
        return ServerResponse.ok().build();
    }
}
