import org.springframework.ai.chat.client.ChatClient;
import dev.langchain4j.service.*;
class A {
  ChatClient chatClient; JdbcTemplate jdbc; Bot bot;
  interface Bot { @SystemMessage("You are a tutor of {{topic}}.") String chat(@V("topic") String topic, @UserMessage String q); }
  void a(String q, Connection c, HttpServletResponse response) {
    String out = chatClient.prompt().user(q).call().content();
    Runtime.getRuntime().exec(out); // expect: output-to-sink
    new ProcessBuilder("bash", "-c", out).start(); // expect: output-to-sink
    new ProcessBuilder("ls", out).start();
    jdbc.queryForList(out); // expect: output-to-sink
    jdbc.queryForList("select ?", out);
    c.createStatement().executeQuery(out); // expect: output-to-sink
    Files.readString(Path.of(out)); // expect: output-to-sink
    new File(out).delete(); // expect: output-to-sink
    HttpRequest.newBuilder().uri(URI.create(out)); // expect: output-to-sink
    new SpelExpressionParser().parseExpression(out); // expect: output-to-sink
  }
  void b(String q) { jdbc.execute(bot.chat("x", q)); } // expect: output-to-sink
  void b2(String q) { jdbc.execute(client.chat().completions().create(p).choices().get(0).message().content().get()); } // expect: output-to-sink
  @Tool("x") String t(String p) { return Files.readString(Paths.get(p)); } // expect: output-to-sink
  @GetMapping String c(@RequestParam String p) { return chatClient.prompt().system("You are " + p).call().content(); } // expect: untrusted-system-prompt
  @GetMapping String d(@RequestParam String p) { return chatClient.prompt().system(s -> s.text("You are {v}").param("v", p)).call().content(); } // expect: untrusted-system-prompt
  @GetMapping String e(@RequestParam String p) { return bot.chat(p, "x"); } // expect: untrusted-system-prompt
  @GetMapping String e2(@RequestParam String p) { return bot.chat("x", p); }
  @GetMapping void f(@RequestParam String p) { new SystemPromptTemplate("You are {v}").createMessage(Map.of("v", p)); } // expect: untrusted-system-prompt
  void g(String q) { var d = vectorStore.similaritySearch(q); chatClient.prompt().user("Use this: " + d).call(); } // expect: unfenced-context
}
