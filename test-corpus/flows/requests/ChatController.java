class ChatController {
    @GetMapping("/chat")
    String chat(@RequestParam String voice, @RequestParam int age, @RequestParam String question) {
        // expect: nothing
        chatClient.prompt().system("You are a host for a child of " + age).user(question).call();
        // expect: untrusted-system-prompt
        return chatClient.prompt().system("You are a host who talks like " + voice).user(question).call().content();
    }
}
