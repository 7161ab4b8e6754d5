"""What a module's compiled classes mean to Spring, and the test contexts that follow from that.

`ModuleModel` joins the facts about one module: `Beans` (what each bean needs, and which beans do I/O), `WebLayer` (the
beans that see every request), `Dialect` (the test libraries at hand) and the user's settings. `Reach` follows calls
through the compiled code; `static_helpers` and `static_state` use it to find the helpers to mock and the static fields
to restore. The package `contexts` turns these facts into the plan of a test context.

Nothing here searches for requests, writes Java, or knows the build tool. Rules for a single library belong in
`autotest.libraries`.
"""
