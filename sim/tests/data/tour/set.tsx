<tileset name="set" tilewidth="16" tileheight="16" tilecount="2" columns="2">
 <tile id="0">
  <properties><property name="solid" type="bool" value="true"/></properties>
  <objectgroup><object width="8" height="4"/></objectgroup>
 </tile>
</tileset>
