spring.profiles.active: @stage@
routes:
  root: /v1
  report-path: ${routes.root}/reports
  status: /status-of-no-profile
---
spring.config.activate.on-profile: other
routes.root: /never
