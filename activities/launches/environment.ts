import type { Environment } from "../agents/agent.ts";

/** What a launch sees of the person's environment: the allow-list and `names`, but never their authority. */
export function launchEnvironment(from: NodeJS.ProcessEnv, names: string[]): Environment {
  const environment: Environment = {};
  for (const [name, value] of Object.entries(from)) {
    const wanted = ALLOWED.has(name) || name.startsWith("LC_") || names.includes(name);
    if (wanted && value !== undefined && !AUTHORITY.test(name)) environment[name] = value;
  }
  return environment;
}

/** Those of `names` that could make an agent bill a key or a cloud provider. */
export function billedVariables(names: string[]): string[] {
  return names.filter((name) => BILLED.test(name));
}

/** Those of `names` that the `env` setting may not list under any billing: authority, and the agent's own login. */
export function withheldVariables(names: string[]): string[] {
  return names.filter((name) => AUTHORITY.test(name) || /^(CLAUDE_CODE_OAUTH_.*|ANTHROPIC_BASE_URL)$/.test(name));
}

const BILLED =
  /^(ANTHROPIC_(.*(KEY|TOKEN).*|CUSTOM_HEADERS|PROFILE|CONFIG_DIR|UNIX_SOCKET)|CLAUDE_CODE_(USE_|API_KEY).*|AWS_BEARER_TOKEN_BEDROCK|(CODEX|OPENAI)_API_KEY)$/;

const AUTHORITY =
  /^((GH|GITHUB|GITLAB|GL|GITEA|BITBUCKET)_(.*_)?(TOKEN|PAT|PASSWORD)|CI_JOB_TOKEN|SSH_(AUTH_SOCK|AGENT_PID|ASKPASS)|GIT_(ASKPASS|SSH.*|CONFIG.*|CREDENTIAL.*|TOKEN|PASSWORD)|TEMPORAL_.*)$/;

const PROXIES = "HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY";

const ALLOWED = new Set(
  [
    "PATH HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE LOCALE_ARCHIVE",
    "XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME",
    PROXIES,
    PROXIES.toLowerCase(),
    // Certificate authorities
    "SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO NIX_SSL_CERT_FILE",
    "PIP_CERT CARGO_HTTP_CAINFO",
    // Package mirrors
    "NPM_CONFIG_REGISTRY npm_config_registry PIP_INDEX_URL UV_DEFAULT_INDEX UV_INDEX_URL GOPROXY GOSUMDB GOPRIVATE",
    // Toolchains. An active virtual environment is left out: it belongs to the person's checkout, not to a lane.
    "NVM_DIR VOLTA_HOME FNM_DIR PNPM_HOME COREPACK_HOME BUN_INSTALL DENO_DIR ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR",
    "PYENV_ROOT PYENV_VERSION RBENV_ROOT RBENV_VERSION GEM_HOME GEM_PATH GOROOT GOPATH GOFLAGS GOTOOLCHAIN",
    "CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN JAVA_HOME MAVEN_HOME GRADLE_USER_HOME SDKMAN_DIR ANDROID_HOME DOTNET_ROOT",
    "CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH",
    "DEVELOPER_DIR SDKROOT HOMEBREW_PREFIX",
  ].flatMap((group) => group.split(" ")),
);
