name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  # OpenSSL is compiled in, and its build is written in Perl. That of Git Bash lacks modules that it needs.
  WINDOWS_PERL: C:/Strawberry/perl/bin/perl.exe
jobs:
  # Each target is built on a runner of its own kind, since librdkafka's `configure` is told of no other.
  binary:
    strategy:
      matrix:
        include:
          # Linux builds in a container with glibc 2.28, so that the binary runs on older systems too.
          - { os: ubuntu-24.04, container: "almalinux:8", target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, container: "almalinux:8", target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - if: matrix.container
        run: dnf install --assumeyes diffutils findutils gcc gcc-c++ git make perl-core python3 which
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@stable
      # In the runner's own shell, since Git Bash would also put its `link` before that of MSVC.
      - run: cargo build --locked --release --package avrovet --features kafka-static
        env:
          OPENSSL_SRC_PERL: ${{ runner.os == 'Windows' && env.WINDOWS_PERL || 'perl' }}
      - shell: bash
        run: |
          "target/release/avrovet$SUFFIX" check examples/order.avsc --against examples/released/order.avsc
          tar -czf "avrovet-$TARGET.tar.gz" LICENSE README.md -C target/release "avrovet$SUFFIX"
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.target }}
          path: avrovet-*.tar.gz
  wheel:
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        env:
          OPENSSL_SRC_PERL: ${{ runner.os == 'Windows' && env.WINDOWS_PERL || 'perl' }}
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          before-script-linux: dnf install --assumeyes perl-core
          args: --locked --profile release --features kafka-static --out wheels
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.target }}
          path: wheels/*.whl
  jvm:
    needs: binary
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 17
      - uses: actions/download-artifact@v5
        with:
          pattern: binary-*
          merge-multiple: true
      - run: |
          binaries=()
          while read -r target classifier file; do
            mkdir "$target" && tar -xzf "avrovet-$target.tar.gz" -C "$target"
            binaries+=("--binary=$classifier=$target/$file")
          done <<END
          x86_64-unknown-linux-gnu linux-x86_64 avrovet
          aarch64-unknown-linux-gnu linux-aarch_64 avrovet
          x86_64-apple-darwin osx-x86_64 avrovet
          aarch64-apple-darwin osx-aarch_64 avrovet
          x86_64-pc-windows-msvc windows-x86_64 avrovet.exe
          END
          cargo xtask jvm --repository repository "${binaries[@]}"
          tar -czf avrovet-maven-repository.tar.gz -C repository avrovet
      - uses: actions/upload-artifact@v4
        with:
          name: jvm
          path: avrovet-maven-repository.tar.gz
  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: npm ci && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: editors/vscode/dist/avrovet.vsix
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: cargo xtask test
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: web/dist/avrovet.html
  publish:
    needs: [binary, wheel, jvm, extension, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      # The action and the hook look for the release under the version of their sources.
      - run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - uses: actions/download-artifact@v5
        with:
          path: assets
          merge-multiple: true
      - working-directory: assets
        run: |
          ../scripts/source-digest >SOURCE
          sha256sum avrovet* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes avrovet* SHA256SUMS SOURCE
        env:
          GH_TOKEN: ${{ github.token }}
