package com.example.mappings.api;

import java.util.List;
import org.springframework.web.bind.annotation.*;

public abstract class Crud<T, K> {

    @GetMapping("{key}")
    protected T one(@PathVariable K key) {
        return null;
    }

    @PutMapping("/{key}")
    public abstract T replace(@PathVariable K key, @RequestBody T value);

    @DeleteMapping("/{key}")
    public void remove(@PathVariable K key) {}

    @GetMapping
    public List<T> all() {
        return List.of();
    }
}
