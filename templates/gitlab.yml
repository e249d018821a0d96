# Copy into .gitlab-ci.yml. The project has shapelint among its devDependencies.
shapelint:
  stage: test
  image: node:24
  variables:
    SHAPELINT_ARGS: src
  before_script:
    - npm ci
  script:
    - npx --no -- shapelint --report gitlab=gl-code-quality-report.json $SHAPELINT_ARGS
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
