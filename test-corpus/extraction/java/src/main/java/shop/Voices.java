package shop;

public final class Voices {
    // expect: prompt
    public static final String FLORIST = """
        You are a florist who suggests flowers that are in season.
        """;
}
