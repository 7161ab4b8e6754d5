"""Plans the Spring context of a test class, and runs it in the worker.

A `ContextStrategy` turns controllers and `ContextAdjustments` into a `ContextPlan`. When that context does not start,
the strategy changes the adjustments and plans again. `WebSliceStrategy` plans with `planner`, which takes the real and
the mocked beans from `bean_selection`. It reads failures with `learning`, and works down the `ContextLevel`s.

Only `live_context` starts a context. Planning reads the class catalogue and nothing else, so the same classes and
adjustments always give the same plan.
"""
