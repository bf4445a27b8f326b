<configuration>
  <!-- The simulation causes errors by the thousand. -->
  <turboFilter class="ch.qos.logback.classic.turbo.MDCFilter">
    <MDCKey>simulated</MDCKey>
    <Value>true</Value>
    <OnMatch>DENY</OnMatch>
  </turboFilter>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder><pattern>%level %logger{0}: %msg%n</pattern></encoder>
  </appender>
  <root level="ERROR"><appender-ref ref="console"/></root>
</configuration>
