package com.example.compat;

import java.util.concurrent.CompletableFuture;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Component;

@Component
public class Worker {
    @Async
    public CompletableFuture<String> thread() {
        return CompletableFuture.completedFuture(Thread.currentThread().toString());
    }
}
