<template><p>Chat</p></template>
<script setup lang="ts">
// expect: prompt
const messages = [{ role: "system", content: "You are a helper on the booking page of a taxi firm." }];
</script>
