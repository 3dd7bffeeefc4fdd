<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-warpslot-scenario">
    <comment>Warpslot scenario</comment>
    <sub-class-of type="text/plain"/>
    <icon name="warpslot"/>
    <glob pattern="*.warpslot"/>
  </mime-type>
  <!-- Stylesheets end in .sass too, so the contents decide between the two. -->
  <mime-type type="text/x-nvidia-sass">
    <comment>NVIDIA SASS listing</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.sass"/>
    <magic>
      <match type="string" offset="0:512" value="code for sm_"/>
      <match type="string" offset="0:512" value=".headerflags"/>
      <match type="string" offset="0:512" value=".target"/>
      <match type="string" offset="0:512" value="Fatbin "/>
      <match type="string" offset="0:512" value=" R1, "/>
    </magic>
  </mime-type>
</mime-info>
