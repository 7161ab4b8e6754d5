"""The loop behind `autotest implement` and `autotest fix`: one agent writes code, and another writes its tests.

`implement` and `fix` describe the task. `loop_setup` copies the sources into a `WorkFolder`, chooses the file tools
and a `SuiteRunner`, and starts the `AgentLoop`. In each round an `Agent` talks to the model within its `Role`, and
every tool call passes through the `Toolbox`, which checks paths and code. Then the runner runs the tests, and
`verdict.judge` decides. The result is a `Proposal`.

This package never prints, never takes a model's word for a pass, and changes the user's sources only in
`Proposal.apply`.
"""
