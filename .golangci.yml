version: "2"

run:
  timeout: 15m
  allow-parallel-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - nilnesserr
    - nolintlint
    - rowserrcheck
    - testifylint
    - unconvert
    - usestdlibvars

  settings:
    # Imports run one way: web → handlers, jobs → db → domain, and handlers → views → domain.
    depguard:
      rules:
        domain:
          files: ["${base-path}/domain/**"]
          deny:
            - { pkg: bursar/db, desc: domain is pure rules }
            - { pkg: bursar/handlers, desc: domain is pure rules }
            - { pkg: bursar/jobs, desc: domain is pure rules }
            - { pkg: bursar/migrations, desc: domain is pure rules }
            - { pkg: bursar/static, desc: domain is pure rules }
            - { pkg: bursar/views, desc: domain is pure rules }
            - { pkg: bursar/web, desc: domain is pure rules }
            - { pkg: database/sql$, desc: domain has no database }
            - { pkg: github.com/jackc, desc: domain has no database }
            - { pkg: github.com/riverqueue, desc: domain has no jobs }
            - { pkg: github.com/labstack, desc: domain has no network }
            - { pkg: net/http, desc: domain has no network }
            - { pkg: net$, desc: domain has no network }
        db:
          files: ["${base-path}/db/**"]
          deny:
            - { pkg: bursar/handlers, desc: db imports only domain }
            - { pkg: bursar/views, desc: db imports only domain }
            - { pkg: bursar/web, desc: db imports only domain }
            - { pkg: github.com/labstack, desc: HTTP comes in through handlers }
        db-calls-nobody:
          files: ["${base-path}/db/**", "!$test"]
          deny:
            - { pkg: bursar/jobs, desc: "db enqueues arguments; only its tests may use a simulator" }
            - { pkg: net/http, desc: only jobs call out }
        jobs:
          files: ["${base-path}/jobs/**"]
          deny:
            - { pkg: bursar/handlers, desc: jobs import only db and domain }
            - { pkg: bursar/views, desc: jobs import only db and domain }
            - { pkg: bursar/web, desc: jobs import only db and domain }
        handlers:
          files: ["${base-path}/handlers/**", "!$test"]
          deny:
            - { pkg: bursar/jobs, desc: "a handler calls a use case, which enqueues" }
        handlers-below-web:
          files: ["${base-path}/handlers/**"]
          deny:
            - { pkg: bursar/web, desc: whole-system tests live in web }
        views:
          files: ["${base-path}/views/**"]
          deny:
            - { pkg: bursar/db, desc: views import only domain and static }
            - { pkg: bursar/handlers, desc: views import only domain and static }
            - { pkg: bursar/jobs, desc: views import only domain and static }
            - { pkg: bursar/web, desc: views import only domain and static }
            - { pkg: github.com/jackc, desc: views have no database }
        product:
          files: ["$all", "!$test", "!**/*test/**", "!**/web/accuracy/**"]
          deny:
            - { pkg: bursar/db/dbtest, desc: for tests only }
            - { pkg: bursar/web/webtest, desc: for tests only }
            - { pkg: github.com/stretchr/testify, desc: for tests only }

    errcheck:
      exclude-functions:
        - (github.com/jackc/pgx/v5.Tx).Rollback

    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(float32|float64|strconv\.ParseFloat|big\.Float)$
          msg: no float holds money
        - pattern: ^decimal\.(NewFromFloat.*|Decimal\.(Inexact)?Float64)$
          msg: no float holds money
        - pattern: ^time\.(Now|Since|Until|Sleep|After)$
          msg: domain has no clock
        - pattern: ^(fmt\.Print.*|print|println)$
          msg: write to the command's output or the log

    nolintlint:
      require-explanation: true
      require-specific: true

    staticcheck:
      # Messages for people are sentences, and a quick fix is no fault.
      checks: [all, -ST1003, -ST1005, -QF*]

    testifylint:
      disable: [require-error, formatter, encoded-compare, empty]

  exclusions:
    generated: lax
    presets: [std-error-handling]
    rules:
      - { linters: [forbidigo], text: domain has no clock, path-except: ^domain/ }
      - { linters: [forbidigo], text: no float holds money, path-except: ^(domain|db|handlers|views)/ }
      - { linters: [forbidigo], text: "`float64`", path: _test\.go$ } # benchmarks report floats
      - { linters: [forbidigo], text: command's output, path: _test\.go$ }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]
  exclusions:
    generated: lax
