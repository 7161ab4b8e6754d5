"""How much of the application the tests run: the values of `--depth`."""

CONTROLLER = "controller"
SERVICES = "services"  # the default, and the depth of the mocked tests that go with flows
APPLICATION = "application"  # also what reports call the context of a flow
DEPTHS = (SERVICES, CONTROLLER, APPLICATION)


def depth_of_mocks(depth: str | None) -> str:
    """The depth of the tests that mock the database."""
    return CONTROLLER if depth == CONTROLLER else SERVICES
