package shop;

public interface Concierge {
    // expect: prompt
    @SystemMessage("You are a concierge. Recommend places within walking distance.")
    String chat(String question);
}
