"""Compiles the modules of an audit, and leaves out those that cannot be compiled."""

import contextlib
from dataclasses import replace

from autotest.audit.plan import AuditPlan
from autotest.build.interface import Build
from autotest.build.opener import MODULE_FAULT_CODES
from autotest.model.errors import AutotestError
from autotest.model.module_build import ModuleBuild
from autotest.model.results import Reason


def compile_planned(build: Build, plan: AuditPlan) -> tuple[AuditPlan, dict[str, ModuleBuild]]:
    """Returns the plan with its `unbuilt` modules, and the others as compiled. Raises an error if there are none."""
    try:
        return plan, build.compile(plan.modules)
    except AutotestError as error:
        if error.code not in MODULE_FAULT_CODES or len(plan.modules) == 1:
            raise
        unbuilt = {module: reason for module in plan.modules if (reason := _obstacle(build, module))}
        if len(unbuilt) == len(plan.modules):
            raise
    plan = replace(plan, unbuilt=unbuilt)
    return plan, build.compile(plan.modules)


def unfetchable_servers(build: Build, plan: AuditPlan) -> Reason | None:
    """Says why the build cannot get the libraries of the throw-away servers, and then goes on without them."""
    try:
        build.compile(plan.modules)
    except AutotestError as error:
        if error.code == "dependency-unresolved":
            build.leave_out_database()
            with contextlib.suppress(AutotestError):  # then the project's own libraries are at fault
                build.compile(plan.modules)
                return Reason(error.code, error.message, error.remedy)
        if error.code not in MODULE_FAULT_CODES or len(plan.modules) == 1:
            raise
    return None


def _obstacle(build: Build, module: str) -> Reason | None:
    try:
        build.compile([module])
    except AutotestError as error:
        if error.code not in MODULE_FAULT_CODES:
            raise
        return Reason("module-not-compiled", error.message, error.remedy)
    return None
