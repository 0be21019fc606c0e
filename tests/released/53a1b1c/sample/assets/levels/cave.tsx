<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="cave" tilewidth="16" tileheight="16" tilecount="24" columns="8">
 <image source="cave.png" width="128" height="48"/>
 <tile id="16">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="16">
    <polygon points="0,0 16,-16 16,0"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="18">
  <properties>
   <property name="oneway" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
