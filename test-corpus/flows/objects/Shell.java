class Shell {
    ChatClient chatClient;

    void run(String wish) throws Exception {
        String command = chatClient.prompt().user(wish).call().content();
        // expect: output-to-sink
        Runtime.getRuntime().exec(command);
    }
}
