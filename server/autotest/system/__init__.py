"""What every package needs from the machine.

`safe_files` writes files, `processes` and `reaper` start and end children, and `cache_folder` holds what may be lost.
`saved_text` decodes settings files, `project_settings` reads autotest.toml, and `redaction` masks secrets.
Nothing here knows Java or a build tool's workflow, and no child process may outlive ours.
"""
