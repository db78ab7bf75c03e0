package com.example.surface;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import javax.management.JMException;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.context.properties.ConfigurationPropertiesBean;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.UrlResource;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;

/**
 * Lists what a running build offers besides its classes, one fact a line. It names no internal class, so the same
 * compiled program describes a release and the checkout.
 */
public final class Surface {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ApplicationContext app;
    private final Set<String> facts = new TreeSet<>();

    private Surface(ApplicationContext app) {
        this.app = app;
    }

    /** Takes an empty folder for the application's files, and the file to write. */
    public static void main(String[] arguments) throws Exception {
        try (ConfigurableApplicationContext app = Scenario.start(Path.of(arguments[0]))) {
            Surface surface = new Surface(app);
            Scenario.play(app, surface::addAnswer);
            surface.addProperties();
            surface.addRoutes();
            surface.addEndpointTypes();
            surface.addJmxOperations();
            surface.addMeters();
            Files.write(Path.of(arguments[1]), surface.facts);
        }
    }

    /** The metadata stops at a map, so a table's keys come from the classes that they are bound to. */
    private void addProperties() throws IOException {
        for (ConfigurationPropertiesBean bean :
                ConfigurationPropertiesBean.getAll(app).values()) {
            Class<?> type = bean.getInstance().getClass();
            if (isOurs(type)) {
                addKeys("property " + bean.getAnnotation().prefix(), JSON.constructType(type));
            }
        }
        for (URL file :
                Collections.list(app.getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            for (JsonNode property :
                    JSON.readTree(new UrlResource(file).getContentAsByteArray()).path("properties")) {
                if (property.path("name").asText().contains("colql")) {
                    facts.add("property " + property.path("name").asText());
                }
            }
        }
    }

    private void addKeys(String key, JavaType type) {
        if (type.isContainerType()) {
            addKeys(type.isMapLikeType() ? key + ".*" : key, type.getContentType());
        } else if (type.isEnumType()) {
            Arrays.stream(type.getRawClass().getEnumConstants()).forEach(value -> facts.add(key + " = " + value));
        } else if (isOurs(type.getRawClass())) {
            JSON.getDeserializationConfig().introspect(type).findProperties().forEach(member -> {
                addKeys(key + "." + DataObjectPropertyName.toDashedForm(member.getName()), member.getPrimaryType());
            });
        } else {
            facts.add(key);
        }
    }

    private void addRoutes() {
        for (RequestMappingInfoHandlerMapping mapping :
                app.getBeansOfType(RequestMappingInfoHandlerMapping.class).values()) {
            mapping.getHandlerMethods().forEach((route, handler) -> {
                for (String path : route.getPatternValues()) {
                    if (isOurs(handler.getBeanType()) || path.contains("colql")) {
                        route.getMethodsCondition()
                                .getMethods()
                                .forEach(method ->
                                        facts.add("route " + method + " " + path.replaceAll("\\{\\w+}", "*")));
                    }
                }
            });
        }
    }

    /** The types have the fields that an answer shows only now and then. */
    private void addEndpointTypes() {
        for (Object endpoint : app.getBeansWithAnnotation(Endpoint.class).values()) {
            for (Method method : endpoint.getClass().getMethods()) {
                boolean operation = method.isAnnotationPresent(ReadOperation.class)
                        || method.isAnnotationPresent(WriteOperation.class);
                if (operation && isOurs(method.getReturnType())) {
                    addFields("field " + method.getName() + ":", JSON.constructType(method.getGenericReturnType()));
                }
            }
        }
    }

    private void addFields(String path, JavaType type) {
        facts.add(path);
        if (type.isContainerType()) {
            addFields(path + (type.isMapLikeType() ? "/*" : "[]"), type.getContentType());
        } else if (isOurs(type.getRawClass()) && !type.isEnumType()) {
            BeanDescription object = JSON.getSerializationConfig().introspect(type);
            object.findProperties().forEach(field -> addFields(path + "/" + field.getName(), field.getPrimaryType()));
        }
    }

    /** Keys in capitals are counters by an enum constant, whose presence depends on how the queries were planned. */
    private void addAnswer(String path, JsonNode json) {
        facts.add("answer " + path);
        if (json.isValueNode() && !json.isNull()) {
            facts.add("answer " + path + " is " + json.getNodeType());
        }
        if (json.isArray()) {
            json.forEach(element -> addAnswer(path + "[]", element));
        }
        json.properties().stream()
                .filter(field -> !field.getKey().matches("[A-Z_]+"))
                .forEach(field -> addAnswer(path + "/" + field.getKey(), field.getValue()));
    }

    private void addJmxOperations() throws JMException {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("*:type=Endpoint,name=Colql*"), null)) {
            for (MBeanOperationInfo operation : server.getMBeanInfo(name).getOperations()) {
                List<String> parameters = Arrays.stream(operation.getSignature())
                        .map(parameter -> parameter.getType() + " " + parameter.getName())
                        .toList();
                facts.add("jmx " + name + " " + operation.getName() + parameters);
            }
        }
    }

    private void addMeters() {
        for (Meter meter : app.getBean(MeterRegistry.class).getMeters()) {
            Meter.Id id = meter.getId();
            if (id.getName().startsWith("colql")
                    || String.valueOf(id.getTag("name")).startsWith("colql")) {
                facts.add("meter " + id.getName() + " " + id.getType() + " " + id.getBaseUnit() + " " + id.getTags());
            }
        }
    }

    private static boolean isOurs(Class<?> type) {
        return type.getName().startsWith("io.colql.");
    }
}
