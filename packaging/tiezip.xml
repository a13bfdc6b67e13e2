<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-powerlist">
    <comment>Powerlist spec</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tiezip"/>
    <glob pattern="*.pwl"/>
  </mime-type>
  <mime-type type="text/x-backus-fp">
    <comment>FP program</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tiezip"/>
    <!-- Shaders use this extension too. -->
    <glob pattern="*.fp" weight="40"/>
  </mime-type>
</mime-info>
