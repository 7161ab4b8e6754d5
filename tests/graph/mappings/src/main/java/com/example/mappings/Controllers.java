package com.example.mappings;

import com.example.mappings.api.*;
import org.springframework.stereotype.Component;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.*;

class Controllers {

    @Resource("/shelves")
    static class Shelves extends Crud<String, Long> {

        @Override
        public String replace(Long key, String value) {
            return value;
        }

        @Override
        @DeleteMapping("/{key}/forever")
        public void remove(Long key) {}

        public String replace(String key, String value) {
            return value;
        }

        @Resource.Command(at = "/sort")
        void sort() {}
    }

    @Resource
    static class Unnamed {

        @Resource.Command
        void run() {}
    }

    @RestController
    static class Loans implements LoansApi {

        @Override
        public String renew(long id) {
            return "";
        }
    }

    @RestController
    static class Fines implements FinesApi {

        @Override
        public void pay() {}
    }

    @Controller
    static class Configured {

        @GetMapping({"${routes.reportPath:${routes.report-path}}/{year}", "${routes.status}", "${routes.absent:/fallback}"})
        void read() {}

        @GetMapping
        void home() {}
    }

    @RestController
    @RequestMapping(value = "/files/*", method = RequestMethod.GET)
    static class OldFiles {

        @PostMapping("/{*rest}")
        void fetch() {}
    }

    @RestController
    static class OldButKept {

        @GetMapping("/caf\u00e9/größe")
        void size() {}
    }

    @RestController
    @RequestMapping("/base")
    abstract static class Base {

        @GetMapping("/ping")
        void ping() {}
    }

    @Component
    static class Derived extends Base {}

    static class NoBean extends Base {}

    @Component
    @RequestMapping("/no-controller")
    static class NoController {

        @GetMapping
        void never() {}
    }
}
