<template><p>{{ reply }}</p></template>
<script setup lang="ts">
// expect: prompt, client-side-prompt
const messages: object[] = [{ role: "system", content: "You suggest houseplants for dark rooms." }];
</script>
