name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  extension:
    name: PHP ${{ matrix.php }} ${{ matrix.threads }}
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        php: ["8.2", "8.3", "8.4", "8.5"]
        threads: [nts, zts]
    steps:
      - uses: actions/checkout@v4
      - uses: shivammathur/setup-php@v2
        with:
          php-version: ${{ matrix.php }}
          extensions: intl, mbstring, opcache, pdo_sqlite, simplexml
          coverage: none
        env:
          phpts: ${{ matrix.threads }}
      - name: Build
        run: |
          cmake -S . -B build -DPHP_CONFIG="$(command -v php-config)" -DSCOPE_WERROR=ON
          cmake --build build --parallel
      - name: Test
        run: ctest --test-dir build -L php --output-on-failure --no-tests=error

  core:
    name: Core with ${{ matrix.compiler }}
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        compiler: [gcc, clang]
    steps:
      - uses: actions/checkout@v4
      - name: Install the test libraries
        run: sudo apt-get update && sudo apt-get install --yes libcmocka-dev liblua5.4-dev libuv1-dev node-llhttp
      - name: Build
        env:
          CC: ${{ matrix.compiler }}
        run: |
          cmake -S . -B build -DPHP_CONFIG=OFF -DSCOPE_WERROR=ON
          cmake --build build --parallel
      - name: Test
        run: ctest --test-dir build --output-on-failure --no-tests=error
