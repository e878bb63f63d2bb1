package shop;

public class ChatService {
    private final ChatClient chatClient;

    @Value("classpath:briefs/vintner.st")
    private Resource vintner;

    @Value("${shop.cheese.brief}")
    private String cheese;

    public String flowers(String question) {
        return chatClient.prompt().system(Voices.FLORIST).user(question).call().content();
    }

    public String wine(String question) {
        return chatClient.prompt().system(vintner).user(question).call().content();
    }

    public Map<String, String> cheese() {
        return Map.of("role", "system", "content", cheese);
    }

    public Turn tea(String model) {
        Turn turn = new Turn();
        turn.setRole("system");
        // expect: prompt
        turn.setContent(new StringBuilder("You are a tea merchant. ").append("Ask about taste.").toString());
        // expect: nothing
        System.out.println("The system has made a turn for the tea merchant");
        log.info("system", "A line of a log that happens to follow the word");
        return turn;
    }

    // expect: prompt
    static final String BODY = "{\"model\": \"small\", \"messages\": [{\"role\": \"system\", \"content\": \"You are a grocer. Keep lists short.\"}]}";
}
