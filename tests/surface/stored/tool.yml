format_version: "1.2"
actor_name: tool
archives: [{ version: "1", location: "http://127.0.0.1/tool.zip" }]
command: [sh, answer.sh]
verdicts: [{ verdict: "true", pattern: "^yes" }]
