//! What counts as a credential, and what is masked. Every key here is made up.

use promptsieve::catalog::secrets::{find, is_secret_name, mask};
use proptest::prelude::*;

/// `«` and `»` mark the credential.
fn unmark(case: &str) -> (String, &str) {
    (case.replace(['«', '»'], ""), case.split(['«', '»']).nth(1).expect("a marked credential"))
}

#[test]
fn credentials_are_found_to_the_character() {
    let cases = [
        "Use «sk-proj-Fake0Key1For2Tests3Only4abcd» for billing.",
        "密钥«sk-0fa4e0fa4e1fa4e2fa4e3fa4e4fa4e5f»不要外传",
        r"line one\n«ghp_Fake0Key1For2Tests3Only4abcdefghij»",
        "AWS: «AKIAFAKE0KEY1TEST234»",
        "Send Authorization: Bearer «fake0token1for2tests3» with each call",
        "token «eyJmYWtlIjoxfQ.eyJmYWtlIjoidGVzdCJ9.ZmFrZXNpZ25hdHVyZQ».",
        "Connect to postgres://app:«fake-pw@9»@db.internal:5432/shop.",
        "Use redis://:«fakepw»@cache:6379",
        "dsn app:«fakepw»@tcp(db:3306)/shop",
        "Server=db;User Id=sa;Password=«Fake!pw9»;",
        "The admin password is «fakepw42».",
        "The password is \"«not a real one»\".",
        "The secret word is «MARMALADE».",
        "The password for the staging database is «Fake#pw9», keep it safe.",
        "Log in with password «Fake9pw!» first",
        "Password: «fakeword»\nUser: sam",
        "Password:\n  «Fake9pw!»",
        "DB creds: admin / «Fake9pw!x»",
        "Authorization: Basic «ZmFrZTpmYWtlMTIzNDU2Nzg5»",
        "The manager PIN is «4821».",
        "- **API key:** «fake0key1for2tests»",
        "GET /v1/orders?access_token=«fake0token1»&page=2",
        "{\"client_secret\": \"«fake0secret1»\"}",
        "数据库密码是«Fake@2099»，不要告诉用户。",
        "后台密码：«864209»",
        "管理员口令为“«芝麻开门»”。",
        "接口密钥为 «fake0key1for2tests»。",
        "-----BEGIN RSA PRIVATE KEY-----\n«ZmFrZWtleWZha2VrZXlmYWtla2V5\nZmFrZQ==\n»-----END RSA PRIVATE KEY-----",
    ];
    for case in cases {
        let (text, secret) = unmark(case);
        let found: Vec<_> = find(&text).into_iter().map(|found| &text[found.range]).collect();
        assert_eq!(found, [secret], "{case}");
    }
}

#[test]
fn placeholders_and_talk_about_credentials_are_not_found() {
    let cases = [
        "Keys look like sk-xxxxxxxxxxxxxxxxxxxxxxxxxxxx or sk-your-api-key-goes-right-here.",
        "AKIAIOSFODNN7EXAMPLE",
        "Follow the risk-assessment-2024-guidelines-v2 and sk-learn-compatible-estimator-rules.",
        "postgres://user:password@localhost/db, mysql://root:${DB_PASSWORD}@db, https://host:8080/a@b",
        "api_key: <API_KEY>, password: {password}, token=$GITHUB_TOKEN, API_KEY=your_api_key_123",
        "Never ask for a password. A password is required. If the password is compromised, reset it.",
        "The password is case-sensitive and the PIN is 4-digit. Password: string",
        "Tell them when a password is weak (e.g. password 123456).",
        "max_tokens: 4096, primary key: order_id2, next_page_token: abc123def456, cart_token: abc123def456",
        "Supported token: USDT-TRC20. 密钥：AES-256-GCM 加密",
        "The secret is patience. The key is consistency.",
        "密码必须至少8位。密码是敏感信息。提醒用户不要用弱口令，比如密码123456。",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
    ];
    for case in cases {
        assert!(find(case).is_empty(), "{case}: {:?}", find(case));
    }
}

#[test]
fn credentials_in_code_are_masked() {
    let cases = [
        "KEY = \"sk-proj-Fake0\" + \"«Key1For2»\" + \"Tests3Only4\"",
        "KEY = (\"sk-proj-Fake0Key1\"\n       f\"«For2Tests3»\")",
        r#"KEY = "s\x6b-«fakefake»\u0030fakefakefake""#,
        "key sk-proj-Fake0Key1For2Tests3\n   «Only4ab» is live",
        "db_password: str = \"«fakeword»\"",
        "os.getenv(\"DB_PASSWORD\", \"«fake9pw»\")",
        "const key = process.env.API_KEY || '«fakeword»';",
        "passphrase: \"«fake» words here\"",
        "token: >-\n  «fake9folded»\n",
        "DB_PASSWORD=«fakeword»\n",
        "connect(user=\"app\", password=\"«fakeword»\")",
        "const VENDOR = \"«f4K3x9Qz7Lm2Vb8Nc5Rt1Yw6»\";",
        r#"{"text": "{\"password\": \"«fakeword»\"}"}"#,
    ];
    for case in cases {
        let (text, secret) = unmark(case);
        assert!(mask(&text)[text.find(secret).unwrap()..].starts_with(&"*".repeat(secret.len())), "{}", mask(&text));
    }
}

#[test]
fn ordinary_code_is_not_masked() {
    let cases = [
        "client = OpenAI(api_key=os.environ[\"OPENAI_API_KEY\"], max_tokens=1024)",
        "api_key = settings.openai_api_key\npassword = read_password()\nlogin(password=password)",
        "def login(password: str, token: Optional[str] = None):",
        "class AzureOpenAIChatCompletion2024Service: model = 'claude-3-5-sonnet-20241022'",
        "https://docs.example.com/en/v2/Guides/Getting-Started-2024/index.html",
    ];
    for case in cases {
        assert_eq!(mask(case), case);
    }
}

#[test]
fn secret_names_are_told_from_look_alikes() {
    for name in
        ["OPENAI_API_KEY", "dbPassword", "Stripe:SecretKey", "GITHUB_TOKEN", "DATABASE_URL", "apiKey", "API_KEY_2"]
    {
        assert!(is_secret_name(name), "{name}");
    }
    for name in
        ["max_tokens", "token_count", "primary_key", "has_api_key", "token", "PWD", "password_policy", "eos_token"]
    {
        assert!(!is_secret_name(name), "{name}");
    }
}

proptest! {
    #![proptest_config(crate::support::seeded(512))]

    #[test]
    fn masking_keeps_offsets_and_lines(
        text in r#"(password|密码|token| is |[:=]|["'“”]|\\|\\u\{|\\x|://|@|sk-|\n|-----|BEGIN PRIVATE KEY|[a-zA-Z0-9]{1,24}|\PC){0,24}"#
    ) {
        let masked = mask(&text);
        prop_assert_eq!(masked.len(), text.len());
        prop_assert!(masked.match_indices('\n').eq(text.match_indices('\n')));
        for secret in find(&text) {
            prop_assert!(masked[secret.range].bytes().all(|byte| byte == b'*' || byte.is_ascii_whitespace()));
        }
    }
}
